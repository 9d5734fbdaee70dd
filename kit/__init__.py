"""The teacher's kit: slides and PDFs, made from the built site. Nothing here runs a notebook."""
