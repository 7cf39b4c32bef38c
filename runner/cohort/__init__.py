"""Work on many exams: batches, scores against truth, the effect of an edit, and tuning."""
