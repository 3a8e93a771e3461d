# Written by rigsim-fit. The 90th percentile of 1 - predicted / measured memory, with each
# run's source left out of the fit.
runs: 126
shortfall: 15.8%
