"""The commands of the operator, of sysops and of league coordinators."""
