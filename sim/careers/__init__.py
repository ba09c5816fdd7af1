"""The navy, privateers and pirates: their work, their prizes, and changing career."""
