"""Personal wounds, after A. R. Kavli's article "Cepheus Lethal Hits". Pure rules only."""
