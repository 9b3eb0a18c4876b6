"""Second thoughts: editing words, correcting figures and overruling dice."""
