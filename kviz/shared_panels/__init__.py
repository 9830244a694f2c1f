"""The panels and the groups of controls that several topics share."""
