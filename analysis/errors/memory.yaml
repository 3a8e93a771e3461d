# No fit has written this yet.
runs: 0
shortfall: 10%
