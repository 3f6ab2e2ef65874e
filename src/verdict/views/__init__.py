"""How results look: in a terminal, in Markdown, as JUnit, and as pages."""
