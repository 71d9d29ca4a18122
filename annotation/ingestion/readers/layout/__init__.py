"""Turns positioned lines, from a PDF or from OCR, into paragraphs in reading order."""
