"""Design tokens, and the colours and token names that source files hold."""
