"""Homework: the exercises, each student's numbers, and what the teacher has set."""
