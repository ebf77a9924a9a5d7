"""Its caller is moving to the engine."""

from addcomp_spark.terms.text_columns import with_column_from_text as with_column_from_text
