"""The Overfitting page: training and test error, bias and variance, and the learning curve."""
