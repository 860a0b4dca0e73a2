"""provider-emr on a real API server, with no Crossplane."""
