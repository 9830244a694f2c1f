"""Problems that a student works out on paper, their marking, and their export."""
