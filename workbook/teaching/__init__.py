"""What a chapter is made of: labs, named figures, claims and exercises."""
