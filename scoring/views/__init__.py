"""Views for the library, text reports, uploads and the admin's scoring pages."""
