"""Service: duties, pay, leave, treatment, hiring and leaving."""
