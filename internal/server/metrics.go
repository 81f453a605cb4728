package server

import (
	"net/http"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are what /metrics shows. No label comes from a client.
type metrics struct {
	handler    http.Handler
	requests   *prometheus.CounterVec
	seconds    *prometheus.HistogramVec
	characters *prometheus.CounterVec
	// allCharacters counts a text once, although it may go through two models.
	allCharacters atomic.Int64
}

func newMetrics(p *pool) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	for _, m := range p.models {
		gauge := func(name, help string, value func() int64) {
			options := prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: prometheus.Labels{"pair": m.String()}}
			add.NewGaugeFunc(options, func() float64 { return float64(value()) })
		}
		gauge("nmtx_queue_requests", "Requests that a model has under way.", func() int64 { return p.users(m) })
		gauge("nmtx_model_bytes", "The estimated memory of a model, or 0 while it is not loaded.",
			func() int64 { return p.memory(m) })
	}
	return &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "nmtx_requests_total",
			Help: "Requests, by route and status. 499 counts those whose client left.",
		}, []string{"route", "code"}),
		seconds: add.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "nmtx_request_duration_seconds",
			Help:    "Time from a request's header to the end of its reply.",
			Buckets: prometheus.ExponentialBuckets(0.005, 2, 18),
		}, []string{"route", "code"}),
		characters: add.NewCounterVec(prometheus.CounterOpts{
			Name: "nmtx_characters_total",
			Help: "Characters in the requests that were translated.",
		}, []string{"pair"}),
	}
}

func (m *metrics) counting(route string, handler http.HandlerFunc) http.Handler {
	labels := prometheus.Labels{"route": route}
	timed := promhttp.InstrumentHandlerDuration(m.seconds.MustCurryWith(labels), handler)
	return promhttp.InstrumentHandlerCounter(m.requests.MustCurryWith(labels), timed)
}

func (m *metrics) countResults(route []*model, results ...result) {
	count := 0
	for _, r := range results {
		count += r.characters
	}
	m.allCharacters.Add(int64(count))
	for _, leg := range route {
		m.characters.WithLabelValues(leg.String()).Add(float64(count))
	}
}
