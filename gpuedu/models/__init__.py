"""The book's predictions: pure functions from a GPU and a few numbers to an explained result."""
