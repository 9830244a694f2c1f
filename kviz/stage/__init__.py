"""What a screen is made of, and the JavaScript in web/ that shows it. It knows no topic."""
