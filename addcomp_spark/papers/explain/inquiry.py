from addcomp_spark.papers.explain.explainer import EXPLAINED as EXPLAINED
