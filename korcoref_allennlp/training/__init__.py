"""What makes a model without being part of one: a schedule, packing and calibration."""
