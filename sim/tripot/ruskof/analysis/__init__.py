"""What answers Ruskof's own commands: odds, advise and solve."""
