"""The rules and the scheduler thread, one subpackage for each subject. No screen text."""
