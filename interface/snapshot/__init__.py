"""Lists each public interface as facts, one a line, so that a compatible change only adds lines."""
