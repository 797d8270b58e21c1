"""The yardstick: five rounds of ten on a plain Streamlit page with default settings."""

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st

heads, tosses = np.array([5, 9, 8, 4, 7]), 10
history = st.session_state.setdefault("history", [(0.5, 0.6, 0.5)])


def terms(pi, p, q):
    return pi * p**heads * (1 - p) ** (tosses - heads), (1 - pi) * q**heads * (1 - q) ** (tosses - heads)


def responsibility(theta):
    from_b, from_c = terms(*theta)
    return from_b / (from_b + from_c)


if st.button("Step"):
    mu = responsibility(history[-1])
    history.append(
        (mu.mean(), mu @ heads / (mu.sum() * tosses), (1 - mu) @ heads / ((1 - mu).sum() * tosses))
    )

st.plotly_chart(px.line(pd.DataFrame(history, columns=["pi", "p", "q"])))
st.plotly_chart(px.line(y=[np.log(sum(terms(*theta))).sum() for theta in history]))
st.dataframe(pd.DataFrame({"heads": heads, "responsibility": responsibility(history[-1])}))
