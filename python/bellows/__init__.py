"""Makes PySpark's SQL and machine learning faster, with Spark's answers."""

from bellows import ml
from bellows._session import enable, jar

__all__ = ["enable", "jar", "ml"]
