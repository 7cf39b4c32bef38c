"""Brain tumor segmentation in MRI by rules that you can read, edit and audit."""
