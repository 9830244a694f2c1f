"""The Compare page: one model against another, against other settings, and against other kinds of model."""
