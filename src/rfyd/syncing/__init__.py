"""Keeping copies in step through a folder or a WebDAV address. A merge is a union, so this is only carriage.

The work is written as coroutines that wait only for the place. A folder or an HTTP client answers at once, and
`finish` runs them. In the pocket app the browser makes each request, and play goes on meanwhile.
"""
