package provider

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// OpenID returns the provider whose issuer is the client's URL. It asks that for its settings only when they are needed, so the site starts while it is down.
func OpenID(client Client, title string) *Provider {
	o := &openID{Client: client}
	return &Provider{
		Name: "oidc", Title: cmp.Or(title, hostOf(client.URL)), client: client,
		scopes: []string{oidc.ScopeOpenID, "email", "profile"}, endpoint: o.endpoint, identify: o.identify,
	}
}

type openID struct {
	Client
	found atomic.Pointer[oidc.Provider]
}

func (o *openID) endpoint(ctx context.Context) (oauth2.Endpoint, error) {
	if o.found.Load() == nil {
		found, err := oidc.NewProvider(ctx, o.URL)
		if err != nil {
			return oauth2.Endpoint{}, err
		}
		o.found.Store(found)
	}
	return o.found.Load().Endpoint(), nil
}

type claims struct {
	Name     string `json:"name"`
	Username string `json:"preferred_username"`
	Email    string `json:"email"`
	Verified any    `json:"email_verified"` // some send a string
	// Microsoft Entra ID sends this instead: that the address's domain is the organisation's own.
	DomainVerified any `json:"xms_edov"`
}

func (o *openID) identify(ctx context.Context, token *oauth2.Token, nonce string) (Person, error) {
	raw, _ := token.Extra("id_token").(string)
	id, err := o.found.Load().Verifier(&oidc.Config{ClientID: o.ID}).Verify(ctx, raw)
	if err != nil {
		return Person{}, err
	} else if id.Nonce != nonce {
		return Person{}, errors.New("the ID token is for another attempt")
	}
	var said claims
	if err := id.Claims(&said); err != nil {
		return Person{}, err
	}
	if said.Email == "" && o.found.Load().UserInfoEndpoint() != "" { // the standard lets a provider keep these out of the token
		info, err := o.found.Load().UserInfo(ctx, oauth2.StaticTokenSource(token))
		if said = (claims{}); err == nil && info.Subject == id.Subject {
			err = info.Claims(&said)
		}
		if err != nil {
			return Person{}, err
		}
	}
	person := Person{Issuer: id.Issuer, Subject: id.Subject, Name: said.Name}
	if person.Name == "" && !strings.Contains(said.Username, "@") { // a name is public, and an address is not
		person.Name = said.Username
	}
	if verified := cmp.Or(said.Verified, said.DomainVerified); verified == true || verified == "true" {
		person.Emails = []string{said.Email}
	}
	return person, nil
}
