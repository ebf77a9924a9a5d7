"""Every empirical figure and table of Tian, Okazaki and Inui, from any corpus (docs/papers.md)."""
