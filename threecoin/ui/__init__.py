"""The page: a view turns a visit into markup, and an action changes the visit. It knows no host."""
