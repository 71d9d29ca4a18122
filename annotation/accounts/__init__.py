"""Invitations, account setup links, sign-in lockout, and drafts that survive a sign-in."""
