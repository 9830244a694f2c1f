"""The Margins page: the SVM, its losses, and learners that go step by step."""
