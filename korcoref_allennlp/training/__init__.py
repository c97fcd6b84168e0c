"""What makes a model without being part of one: augmentation, schedules, packing and export."""
