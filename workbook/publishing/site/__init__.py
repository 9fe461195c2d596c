"""The web book: executed chapters, their claims and the library's reference, built by Sphinx."""
