"""Programs that are general graphs: no grammar, but supertags (thesis chapter 6)."""
