"""What the actions of rules do."""
