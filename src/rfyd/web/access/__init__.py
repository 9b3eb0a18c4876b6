"""Who may reach the server: the host's link, invitations, and the guard on each request."""
