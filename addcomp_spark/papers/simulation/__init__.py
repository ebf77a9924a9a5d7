"""Text from known processes: the Pitman-Yor family of section 2.6, and a corpus for scale tests."""
