"""The crew's service: duties, pay, leave, treatment, hiring and leaving."""
