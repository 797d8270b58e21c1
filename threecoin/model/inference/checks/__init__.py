"""What a finding must know of each kind of data, a file to a kind. base.py has the interface."""
