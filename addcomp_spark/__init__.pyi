from addcomp_spark.bias.measure import measure_bias as measure_bias
from addcomp_spark.count import add_phrases as add_phrases
from addcomp_spark.count import count_corpus as count_corpus
from addcomp_spark.counting.plain import context_pairs as context_pairs
from addcomp_spark.embeddings.train import embed as embed
from addcomp_spark.errors import InputError as InputError
from addcomp_spark.evaluation.evaluate import evaluate as evaluate
from addcomp_spark.model.queries import PhraseVectors as PhraseVectors
from addcomp_spark.model.queries import open_embedding as open_embedding
from addcomp_spark.papers.diagnostics.checks import diagnose as diagnose
from addcomp_spark.papers.explain.ask import explain_analogies as explain_analogies
from addcomp_spark.papers.explain.ask import explain_analogy as explain_analogy
from addcomp_spark.papers.explain.ask import explain_paraphrase as explain_paraphrase
from addcomp_spark.papers.explain.ask import explain_paraphrases as explain_paraphrases
from addcomp_spark.papers.simulation.corpus import simulate_corpus as simulate_corpus
from addcomp_spark.papers.simulation.process import simulate as simulate
from addcomp_spark.phrases.ranking import rank_phrases as rank_phrases
from addcomp_spark.phrases.single import blended_vector as blended_vector
from addcomp_spark.phrases.single import explain_phrase as explain_phrase
from addcomp_spark.run import Run as Run
from addcomp_spark.run import open_run as open_run

__version__: str
from addcomp_spark.papers.reproduction.reproduce import reproduce as reproduce
from addcomp_spark.pipeline import run_pipeline as run_pipeline
from addcomp_spark.report.write import write_report as write_report
