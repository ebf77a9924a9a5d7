"""The two papers, put to the test: diagnostics, simulation, explanations and reproduction."""
