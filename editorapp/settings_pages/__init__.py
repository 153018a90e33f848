"""The admin's pages for review and ratings, slots, the word list and feed tokens."""
