"""The Probabilities page: from an SVM's scores to kernel logistic regression."""
