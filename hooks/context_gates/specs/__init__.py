"""Components, their JSON specs and the schemas that those follow."""
