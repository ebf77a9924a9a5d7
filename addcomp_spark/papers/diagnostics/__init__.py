"""Whether the assumptions behind the bound hold in a corpus (Tian et al., sections 5.1–5.3)."""
