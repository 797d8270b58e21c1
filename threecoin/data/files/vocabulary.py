"""What column names and cells mean, in English and Chinese."""

import re
from functools import lru_cache

from threecoin.data import symbols

ABSENT = ["absent", "abs", "缺考", "缺席", "请假"]
ABSENCE = r"(?i)\b(absent|abs|no[ -]show|did not (sit|attend|take)|excused)\b|缺考|缺席|请假|旷考|缓考|未参加"
TICKS = [
    "x",
    "v",
    "☑",
    "☒",
    "✅",
    "●",
    "○",
    "checked",
    "selected",
    "present",
    "勾",
    "选中",
]  # beside the words for yes
FACES = frozenset(symbols.VOCABULARIES[1].keys() | symbols.VOCABULARIES[2].keys())  # of a coin, and of a ball
_MISSING = "na n/a n.a. #n/a <na> nan null none missing - -- — / ? . 缺失 缺 空 未测"
MISSING = frozenset(["", *ABSENT, *_MISSING.split()])
DITTO = ['"', "〃", "″", "”", "同上", "ditto"]
DATE = re.compile(
    r"(?=.*\d\d)\d+[-/.]\d\d?[-/.]\d.*|\d\d?-[a-z]{3}|[a-z]{3}-\d\d|\d\d?[- ][a-z]+[- ]\d+|.*\d月\d+日"
)

# "size" is a number of tosses or a frequency; "trait" describes a person and is no toss.
_NAMES = {
    "heads": """head h k success successe pass passe passed correct right hit red redball win won yes positive
        defect defective reject rejected nonconforming faulty scrap 不良 不良品 废品 缺陷品
        正 正面 正面朝上 正面向上 红 红球 成功 合格 及格 通过 正确 答对 命中 阳性 次品""",
    "tails": """tail t failure fail failed incorrect wrong miss misse white whiteball loss losse lost negative
        反 反面 反面朝上 反面向上 白 白球 失败 不合格 不及格 不通过 未通过 错误 答错 阴性""",
    "tosses": """tosses flips throws draws trials attempts tries questions items shots m total outof tested
        inspected checked examined sampled samplesize atbats totaltosses totalflips totaltrials
        totalquestions size 抛掷 投掷 抛硬币 抛 掷 摸球 总 总抛掷 总题 题 试验次数 实验次数
        抽检 检验 检验数 检查 检测 抽样 样本量 样本数 合计 总计""",
    "count": "count frequency frequencies freq occurrences 频数 频次 频率 人数 计数 出现次数",
    "size": "n f times 次数 数量 个数",
    "weight": "weight wt wgt sampleweight finalweight caseweight personweight",  # or else a mass
    "survey_weight": "surveyweight samplingweight designweight pweight 权重 权数 抽样权重 样本权重",
    "outcome": """outcome result toss flip draw response status passfail
        结果 观测 观测结果 抛掷结果 检验结果 考试结果 是否合格 是否通过 正反 正反面""",
    "sequence": "sequence seq pattern 序列 抛掷序列 结果序列 观测序列",
    "value": "x value measurement 值 数值 观测值 测量值",
    "index": "# no nr num number index idx row rowname rownumber line obs unnamed0 序号 行号 序",
    "label": """id code label name trial round student pupil person subject participant patient player user
        respondent batch lot group class team set sample specimen experiment run machine operator
        编号 学号 姓名 名称 名字 标签 学生 试验 实验 轮次 批次 组 组别 小组 分组 班级 样本 被试 患者 选手""",
    "trait": "sex gender male female age date time year 性别 年龄 日期 时间 年份",
}
FREQUENCIES = ("count", "size", "weight", "survey_weight")  # the hints that may say how often a row occurred
_HINTS = {name: hint for hint, names in _NAMES.items() for name in names.split()}
_UNIT = re.compile(r"[(\[][^()\[\]]*[)\]]")
_AMOUNT = re.compile(r"^(?:(?:number|num|no|count|total)(?:of)?|n|#(?:of)?)|(?:count|的?[次个人]?数量?)$")
_PIECES = re.compile(
    r"^(?:unit|item|part|piece|pc|qty|quantity)s?|(?:unit|item|part|piece|pc|qty|quantity)s?$|件$"
)
_IDENTIFIER = re.compile(
    r"(?:[\W_](?i:id|no|nr|number|name|code|#)\.?|[a-z](?:ID|Id)|号|号码|名称|姓名)$|^(?i:id)[\W_]"
)
# A reading below a limit stands for a number, so it is refused as one and never taken for a column's name.
_NUMERIC = re.compile(
    r"[-+(<>≤≥~≈= ]*[$€£¥]?[.,]?\d[\d.,:/' -]*+(?:e[-+]?\d+)?[%)]?|[-+]?inf|n\.?d\.?|bdl|trace|<lo[dq]|未检出"
)
_AMOUNT_WRITTEN = r"-?[.,]?\d[\d.,]*+"
# Cells that are no typing mistakes, but say something that the models cannot take.
_NOT_EXACT = {
    "date": DATE,
    "open_range": re.compile(
        rf"(?:[<>≤≥]=?|over|under|above|below|more than|less than|at least|up to|大于|小于|超过|至少)"
        rf" ?{_AMOUNT_WRITTEN}.*"
        rf"|{_AMOUNT_WRITTEN} ?(?:\+|(?:or|and) (?:more|less|fewer|over|under|above|below|up)"
        r"|.?[及或]?以[上下])"
        r"|n\.?d\.?|bdl|trace|<lo[dq]|未检出"
    ),
    "range": re.compile(rf"{_AMOUNT_WRITTEN} ?(?:[-~到至]|to) ?{_AMOUNT_WRITTEN}"),
}


def plain(cell: str) -> str:
    """A cell in lower case and ordinary characters, without the marks that make Excel keep it as text."""
    text = cell.translate(symbols.INVISIBLE).translate(symbols.PLAIN).strip().lower()
    return text[1:].strip('"') if text.startswith('="') else text.strip("'\"")


def what_is_meant(cell: str) -> str | None:
    """ "date", "open_range" or "range", for a cell that is one."""
    return next((kind for kind, form in _NOT_EXACT.items() if form.fullmatch(plain(cell))), None)


def says_absent(text: str) -> bool:
    return bool(re.search(ABSENCE, text))


def single_toss(text: str) -> str:
    """1 or 0 for a cell that has been formatted as a number, such as 1,0 or 1.00e+00."""
    return text[0] if symbols.AS_FLOAT.fullmatch(text.replace(",", ".")) else text


def kind_of(cell: str) -> str:
    text = plain(cell[:100])
    if text in MISSING:
        return "missing"
    if _NUMERIC.fullmatch(text) or symbols.read_count(text):
        return "number"
    return "word" if symbols.tosses_in(text) else "text"


@lru_cache(maxsize=4096)
def hint_of(name: str) -> str | None:
    """What a column of this name usually holds."""
    bare = _UNIT.sub("", name[:100].translate(symbols.PLAIN)).strip()
    key = re.sub(r"[^\w#]|_", "", bare.lower())
    if hint := _HINTS.get(key) or _HINTS.get(key.removesuffix("s")):
        return "index" if hint == "label" and key not in _HINTS else hint  # "students" may count them
    for counted in (_AMOUNT.sub("", key), _PIECES.sub("", _AMOUNT.sub("", key))):
        hint = _HINTS.get(counted) or _HINTS.get(counted.removesuffix("s"))
        if hint in ("heads", "tails", "tosses") and len(counted.encode()) > 2:
            return hint
    return "label" if _IDENTIFIER.search(bare) else "index" if hint == "label" else None
